// Installs the browsers that the tests need, where they are missing.
import { aptInstall, findChromium, findFirefox } from "./programs.mjs";

export function ensureChromium() {
  try {
    if (!findChromium()) aptInstall("chromium");
  } catch (error) {
    throw new Error(
      `The tests need Chromium, for its pages and its software WebGPU adapter.\n${error.message}\n` +
        "Elsewhere, install Chromium or Chrome. If it is not on PATH, set STABLEK_CHROMIUM to the program.",
    );
  }
}

export function ensureFirefox() {
  try {
    if (!findFirefox()) aptInstall("firefox-esr");
  } catch (error) {
    throw new Error(
      `The tests need Firefox too.\n${error.message}\nIf it is not on PATH, set STABLEK_FIREFOX to the program.`,
    );
  }
}
