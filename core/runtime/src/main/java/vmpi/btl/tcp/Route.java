package vmpi.btl.tcp;

/**
 * Names a connection, as one end sees it. Both ends must agree on both incarnations, and on how often it has been made
 * anew, so nothing from an earlier process or connection can arrive.
 */
record Route(int peer, int incarnation, int breaks) {}
