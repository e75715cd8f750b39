import { Command } from 'commander';

export const doctorCommand = new Command('doctor')
  .description('check the settings, database, address and each school, and name the fixes')
  .option(
    '--course <school-and-course-id...>',
    'instead, read one connected course without changing it, and report what Canvas does',
  )
  .action(async ({ course }: { course?: string[] }) => {
    const { examine, examineCourse } = await import('./doctor-work.ts');
    await (course ? examineCourse(course) : examine());
  });
