package mpjdev.natmpjdev;

/** The compiler refuses to import a package that has no class. */
interface Placeholder {}
