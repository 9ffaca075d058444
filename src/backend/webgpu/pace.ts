/** Milliseconds that a submission should take: far below the two seconds at which systems reset a device. */
const TARGET = 40;
/** The host waits for the device once in this many submissions, and is then at most as many again ahead of it. */
const LEAD = 8;
/** Work is estimated for the worst case, so a quick stretch may be followed by a slow one. These bound what it learns. */
const MOST_GROWTH = 8;
const MOST_SHRINKING = 64;

/** Sizes submissions from the time that earlier ones took. It changes no result. */
export class Pace {
  /** The operations that one submission may hold. */
  work: number;
  readonly #first: number;
  /** The operations that were submitted, that were when the host last chose to wait, and that are known to be done. */
  #submitted = 0;
  #fenced = 0;
  #done = 0;
  /** When the device took up the first that is not known to be done. */
  #since = 0;

  constructor(work: number) {
    this.work = work;
    this.#first = work;
  }

  add(work: number, now: number): void {
    if (this.#submitted === this.#done) this.#since = now;
    this.#submitted += work;
  }

  get isFarAhead(): boolean {
    return this.#submitted - this.#fenced >= LEAD * this.work;
  }

  /** Call when asking the device to say that all so far is done, and call the result when it does. */
  fence(): (now: number) => void {
    const reached = this.#submitted;
    this.#fenced = reached;
    return (now) => {
      const [work, time] = [reached - this.#done, now - this.#since];
      if (work <= 0) return;
      [this.#done, this.#since] = [reached, now];
      // A wait has a cost of its own, 100 ms in Firefox, so a short stretch says little of the device.
      if (work < (LEAD / 2) * this.work && time < LEAD * TARGET) return;
      const fitting = (work * TARGET) / time;
      this.work = Math.min(MOST_GROWTH * this.#first, Math.max(this.#first / MOST_SHRINKING, fitting));
    };
  }
}
