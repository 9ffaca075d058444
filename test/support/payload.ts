import { decodePayload } from "../../src/report/payload.ts";

/** What a report holds for its script to draw. */
export const shownIn = (html) => decodePayload(/id="payload">(.*?)<\/script>/s.exec(html)[1]);
