import { threadId } from "node:worker_threads";

export const tasks = {
  thread: () => threadId,
  multiply: (input, shared) => input * shared,
  length: (input) => input.length,
  fail(message) {
    throw new Error(message);
  },
  spin() {
    for (;;);
  },
};
