// Moves this process's clock on by BENCH_CLOCK_SHIFT milliseconds.
const shift = Number(process.env.BENCH_CLOCK_SHIFT);
const { now } = Date;
Date.now = () => now() + shift;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, made) =>
    Reflect.construct(target, args.length > 0 ? args : [Date.now()], made),
});
