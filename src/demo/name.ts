/** The name that the demo agent reports, by which its comparisons are resumed with it. */
export const DEMO_AGENT_NAME = "forkpoint-demo";
