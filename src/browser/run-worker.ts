import { predict } from "../model/predict.ts";
import { readTable } from "../prepare/read-table.ts";
import { listColumns } from "../read/list-columns.ts";
import { cluster } from "../run/pipeline.ts";
import { consensusMatrix, pooledTree } from "../run/pooled.ts";
import { serveCall } from "./serve.ts";

serveCall({ cluster, consensusMatrix, listColumns, pooledTree, predict, readTable });
