package vmpi.vprotocol.capture.strand;

/**
 * Some of a series' readings, as a slot or an entry of the clock log holds them.
 *
 * @param count how many readings the series had taken by the end of these
 * @param changes packed as {@link Changes}
 */
@SuppressWarnings("ArrayRecordComponent")
record Batch(long series, long count, boolean lasting, byte[] changes) {}
