import { Counter, Histogram } from 'prom-client';

export const jobSeconds = new Histogram({
  name: 'kith_job_duration_seconds',
  help: 'How long each sync and analysis took.',
  labelNames: ['work', 'outcome'],
  buckets: [0.5, 2, 5, 15, 60, 180, 600],
});

export const purgedCourses = new Counter({
  name: 'kith_purged_courses_total',
  help: 'Courses whose data was purged at the end of its lifetime.',
});
