"use client";

import { useEffect } from "react";

/** The browser looks for a link's anchor before the data has come, so content that holds anchors looks again. */
export function useScrollToHash(): void {
  useEffect(() => {
    const target = document.getElementById(window.location.hash.slice(1));
    target?.scrollIntoView();
    target?.focus({ preventScroll: true });
  }, []);
}
