package vmpi.vprotocol.replay;

import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.log.RankLog;

/**
 * What a protected rank logs in one process. It exists from before {@code main}, since a program may read a clock or a
 * file before it calls {@code Init}.
 *
 * @param capture its clocks, random numbers and other readings
 * @param files the files that the program uses
 */
public record ProtectedState(RankLog log, Capture capture, FileState files) {}
