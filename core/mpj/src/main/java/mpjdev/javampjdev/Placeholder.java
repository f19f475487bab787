package mpjdev.javampjdev;

/** The compiler refuses to import a package that has no class. */
interface Placeholder {}
