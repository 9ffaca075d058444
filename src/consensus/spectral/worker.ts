import { serve } from "../../runtime/tasks.ts";
import { spectralTree } from "./tree.ts";

serve({ spectralTree });
