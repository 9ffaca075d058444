// Every call but reading and the usual run, so that a page that only clusters need not load them.
import { benchmark } from "../backend/benchmark.ts";
import { validate } from "../easiness/validate.ts";
import { predict } from "../model/predict.ts";
import { cluster } from "../run/pipeline.ts";
import { consensusMatrix, pooledTree } from "../run/pooled.ts";
import { study } from "../study/study.ts";
import { sweep } from "../study/sweep.ts";
import { serveCall } from "./serve.ts";

serveCall({ benchmark, cluster, consensusMatrix, pooledTree, predict, study, sweep, validate });
