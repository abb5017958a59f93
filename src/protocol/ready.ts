/** A page's first message, each time that it loads. Until then it would miss the host's. */
export const READY = "ready";
