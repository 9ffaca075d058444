import { serve } from "../runtime/tasks.ts";
import { tasks } from "./tasks.ts";

serve(tasks);
