package org.apache.celeborn.common;

/** Stands in for Celeborn's checksum and byte count. */
public final class CommitMetadata {
  public int checksum;
  public long bytes;

  public CommitMetadata(int checksum, long bytes) {
    this.checksum = checksum;
    this.bytes = bytes;
  }

  public int getChecksum() {
    return checksum;
  }

  public long getBytes() {
    return bytes;
  }
}
