// The worker that holds the readers of formats other than CSV and JSON: they are larger than all the rest.
import { readTable } from "../prepare/read-table.ts";
import { listColumns } from "../read/list-columns.ts";
import { serveCall } from "./serve.ts";

serveCall({ listColumns, readTable });
