// The one worker that holds the HDF5 library, which is several times the size of all the rest.
import "./binary-worker.ts";
