import { serve } from "../../src/runtime/tasks.ts";
import { tasks } from "./pool-tasks.ts";

serve(tasks);
