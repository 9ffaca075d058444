import { PREDICT } from "../../src/options/table.ts";
import { addFields, byId, onPick } from "./form.ts";

/** Wires up the labelling of new rows. `label` is called whenever they, the model or a setting changes. Without a `model`, it is the result's. */
export function setUpPredict(label: (rows: File, model?: File) => void): void {
  const [group, select] = [byId("predicting"), byId<HTMLSelectElement>("model")];
  addFields(group, { align: PREDICT.align });
  group.append(byId("open-new"));
  let [rows, model]: (File | undefined)[] = [];
  const again = (): void => rows && label(rows, select.value ? model : undefined);
  onPick("open-new", "new-file", (file) => {
    rows = file;
    again();
  });
  onPick("open-model", "model-file", (file) => {
    model = file;
    select.options[1] = new Option(file.name, "file", true, true);
    again();
  });
  for (const field of [select, byId("align")]) field.onchange = again;
}
