let calls = 0;

export const tasks = {
  countCalls: () => ++calls,
  multiply: (input, shared) => input * shared,
  fail(message) {
    throw new Error(message);
  },
  spin() {
    for (;;);
  },
};
