/** How every folder that Forkpoint makes in the system's temporary folder begins. */
export const SCRATCH_PREFIX = "forkpoint-";
