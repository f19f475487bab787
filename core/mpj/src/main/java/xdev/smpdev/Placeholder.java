package xdev.smpdev;

/** The compiler refuses to import a package that has no class. */
interface Placeholder {}
