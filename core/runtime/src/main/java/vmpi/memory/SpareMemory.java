package vmpi.memory;

/**
 * Keeps memory only so that it need not be allocated again. An image leaves that out: it restores such an object by its
 * constructor with no arguments. Memory that is in use is still saved, through the {@link Region} that its user holds.
 */
public interface SpareMemory {}
