/** `GPUBufferUsage` and `GPUMapMode.READ`, which are not globals in Node. */
export const USAGE = {
  mapRead: 0x1,
  copyFrom: 0x4,
  copyTo: 0x8,
  uniform: 0x40,
  storage: 0x80,
  indirect: 0x100,
  queries: 0x200,
};
export const MAP_READ = 1;
