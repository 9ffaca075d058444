import { threadId } from "node:worker_threads";

export const tasks = {
  thread: () => threadId,
  multiply: (input, shared) => input * shared,
  fail(message) {
    throw new Error(message);
  },
  spin() {
    for (;;);
  },
};
