export interface StudyLocals {
  students: number;
  fewest: number;
  limited: boolean;
  hasGrades: boolean;
  mayChooseGrades: boolean;
}
