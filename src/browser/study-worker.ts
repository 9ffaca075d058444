// Apart from the other calls, so that a page that only clusters need not load easiness, other clusterers, studies or the benchmark.
import { benchmark } from "../backend/benchmark.ts";
import { validate } from "../easiness/validate.ts";
import { cluster } from "../run/pipeline.ts";
import { consensusMatrix, pooledTree } from "../run/pooled.ts";
import { study } from "../study/study.ts";
import { sweep } from "../study/sweep.ts";
import { serveCall } from "./serve.ts";

serveCall({ benchmark, cluster, consensusMatrix, pooledTree, study, sweep, validate });
