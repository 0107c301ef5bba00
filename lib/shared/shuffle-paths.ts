type Application = { cluster: string; appId: string };

function basePath({ cluster, appId }: Application): string {
  return `/shuffles/${encodeURIComponent(cluster)}/${encodeURIComponent(appId)}`;
}

/** These paths are the same in the dashboard and below /api/v1. */
export function applicationPath(application: Application & { jobId?: string | null }): string {
  return basePath(application) + (application.jobId ? `?jobId=${encodeURIComponent(application.jobId)}` : "");
}

export function shufflePath(shuffle: Application & { shuffleId: number }): string {
  return `${basePath(shuffle)}/${shuffle.shuffleId}`;
}
