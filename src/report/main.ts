// The script inside a report: it draws the payload beside it.
import { validatePage } from "./easiness.ts";
import { decodePayload } from "./payload.ts";
import { showRun } from "./run/show-run.ts";
import { studyPage } from "./study/study-page.ts";
import { sweepPage } from "./study/sweep-page.ts";
import { showPage } from "./view/sections.ts";

const payload = decodePayload(document.querySelector("#payload")?.textContent ?? "");
const main = document.querySelector("main") as HTMLElement;

if (payload.kind === "run") showRun(main, payload.result, payload);
else if (payload.kind === "validate") showPage(main, validatePage(payload.result, payload));
else if (payload.kind === "study") showPage(main, studyPage(payload.result, payload));
else showPage(main, sweepPage(payload.result, payload));
