import { readTable } from "../prepare/read-table.ts";
import { listColumns } from "../read/list-columns.ts";
import { cluster } from "../run/pipeline.ts";
import { serveCall } from "./serve.ts";

serveCall({ cluster, listColumns, readTable });
