package vmpi.pml;

/** A message that a matched probe has taken out of matching. It is received once, with {@link Pml#imrecv}. */
public interface PmlMessage {}
