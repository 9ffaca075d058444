// The table of options as Python's types and docstrings, and as R's help page.
import { load } from "./load.mjs";

const [table, { helpOf }, { spell }, { GENE_FIELDS }] = await Promise.all(
  ["src/options/table.ts", "src/options/sets.ts", "src/cli/bridge/languages.ts", "src/read/genes.ts"].map(
    load,
  ),
);

const PYTHON_TYPES = {
  switch: "bool",
  switches: "bool | Sequence[bool]",
  number: "float",
  numbers: "float | Sequence[float]",
  text: "str",
  names: "Sequence[str]",
};
/** The options whose values are not what their flags' syntax suggests. */
const OWN_TYPES = {
  truth: "str | ArrayLike | Mapping[Any, Any]",
  sample: 'int | Literal["all"]',
  components: 'int | Literal["all"]',
  saveConsensus: "bool | int",
  ordered: "Mapping[str, Sequence[str]]",
  weights: "Mapping[str, float]",
  match: "object",
  seed: "int | RandomState | Generator",
  out: "str | PathLike[str]",
};

function pythonType(name, { syntax, choices, accept }) {
  const own =
    OWN_TYPES[name] ?? (choices && `Literal[${choices.map((choice) => JSON.stringify(choice)).join(", ")}]`);
  if (own) return syntax === "names" ? `${own} | Sequence[${own}]` : own;
  try {
    accept(syntax === "numbers" ? [0.5] : 0.5, { option: name, values: [] });
    return PYTHON_TYPES[syntax];
  } catch {
    return PYTHON_TYPES[syntax].replaceAll("float", "int");
  }
}

function help(entry) {
  const choices = entry.choices ? ` One of ${entry.choices.map((choice) => `"${choice}"`).join(", ")}.` : "";
  return `${helpOf(entry).replace("; --out does", "")}.${choices}`;
}

export function pythonOptions(version) {
  const entries = (set, language) =>
    Object.entries(set).flatMap(([name, entry]) => [
      [spell(name, language), pythonType(name, entry), help(entry)],
      ...(name === "threads"
        ? [["n_jobs", "int", "scikit-learn's name for `threads`: -1 is all cores, -2 all but one."]]
        : []),
    ]);
  const docs = (lines) =>
    JSON.stringify(
      [
        "",
        "",
        "Parameters",
        "----------",
        ...lines.map(([name, type, text]) => `${name} : ${type}\n    ${text}`),
      ].join("\n"),
    );
  const { clusters, ...validate } = table.VALIDATE;
  const dictionaries = Object.entries({
    Cluster: table.CLUSTER_TO_FILES,
    Predict: table.PREDICT,
    Validate: validate,
    Sweep: table.SWEEP,
  }).map(([name, set]) => {
    const lines = entries(set, "python");
    const fields = lines.map(([own, type]) => `    ${own}: ${type}\n`).join("");
    return `class ${name}Options(TypedDict, total=False):\n${fields}\n\n${name.toUpperCase()}_HELP = ${docs(lines)}\n`;
  });
  const parameters = entries(table.CLUSTER, "estimator");
  return `"""Written by scripts/bindings.mjs from the table of options."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

from numpy.random import Generator, RandomState
from numpy.typing import ArrayLike

VERSION = "${version}"
GENE_FIELDS = ${JSON.stringify(GENE_FIELDS)}
ESTIMATOR_HELP = ${docs(parameters)}


${dictionaries.join("\n\n")}

class Parameters:
    """None stands for an option's default."""

    def __init__(
        self,
        *,
${parameters.map(([name, type]) => `        ${name}: ${type} | None = None,\n`).join("")}    ) -> None:
${parameters.map(([name]) => `        self.${name} = ${name}\n`).join("")}`;
}

export function rOptions() {
  const items = Object.entries(table.CLUSTER_TO_FILES).map(
    ([name, entry]) => `\\item{\\code{${spell(name, "r")}}}{${help(entry).replace(/[%{}\\]/g, "\\$&")}}`,
  );
  return `% Written by scripts/bindings.mjs from the table of options.
\\name{stablek_options}
\\alias{stablek_options}
\\title{The options of stablek}
\\description{
Give any of these to \\code{\\link{stablek}} by name.
\\describe{
${items.join("\n")}
}
}
`;
}
