// Writes the types of the WebAssembly modules into build/, where the type checker looks for them.
import { compileAllWasm } from "./plugins.mjs";

await compileAllWasm();
