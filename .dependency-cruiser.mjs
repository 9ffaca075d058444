// The direction of imports. Each folder of src/ may import only those after it here.
const LAYERS =
  `cli browser report study jobs run explain model selection easiness consensus clusterers graph backend
  indices members generate prepare read linalg runtime platform options core`.split(/\s+/);

const inFolders = (folders) => `^src/(${folders.join("|")})/`;
const rule = (name, from, to) => ({ name, severity: "error", from, to });

export default {
  forbidden: [
    ...LAYERS.map((layer, at) =>
      rule(
        `${layer}-imports-downwards`,
        { path: inFolders([layer]) },
        { path: "^(src|demo)/.*/", pathNot: inFolders(LAYERS.slice(at)) },
      ),
    ),
    rule("every-folder-has-a-layer", { path: "^src/.*/", pathNot: inFolders(LAYERS) }, {}),
    rule(
      "entries-are-on-top",
      { path: "^src/.*/" },
      { path: "^src/[^/]*$", dependencyTypesNot: ["type-only"] },
    ),
    rule("no-cycles", {}, { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } }),
    rule(
      "back-ends-stay-behind-their-interface",
      { pathNot: "^src/(backend|cli/doctor)/" },
      { path: "^src/backend/(cpu/cpu\\.ts|webgpu/)" },
    ),
    rule(
      "platforms-are-reached-through-#platform",
      { pathNot: "^src/(platform|cli)/" },
      { path: "^src/platform/(node|browser)/", dependencyTypesNot: ["aliased-subpath-import"] },
    ),
  ],
  options: {
    doNotFollow: "node_modules",
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "default"] },
  },
};
