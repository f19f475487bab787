package vmpi.btl.tcp;

/**
 * Identifies a connection, as one end sees it. Both ends must agree on both incarnations and on the number of
 * reconnections, so nothing from an earlier process or connection can arrive.
 */
record Route(int peer, int incarnation, int breaks) {}
