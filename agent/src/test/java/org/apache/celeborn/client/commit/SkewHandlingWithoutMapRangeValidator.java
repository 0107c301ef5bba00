package org.apache.celeborn.client.commit;

import org.apache.celeborn.common.CommitMetadata;

/** Stands in for a validator that applies reads one at a time. */
public final class SkewHandlingWithoutMapRangeValidator {
  private int applied;

  /** How many reads were applied before this one. */
  public synchronized int apply(CommitMetadata read) {
    updateCommitMetadata(read);
    return applied++;
  }

  private void updateCommitMetadata(CommitMetadata read) {
    read.bytes++;
  }
}
