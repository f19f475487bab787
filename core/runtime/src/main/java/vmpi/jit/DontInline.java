package vmpi.jit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Keeps the JIT from inlining a method of the message path. Inlined whole, the path is compiled anew into every caller
 * and for each branch that a program first takes, and the compiler competes with the ranks for their cores for seconds.
 *
 * <p>When {@code vmpi.jar} is built, this annotation is renamed to the JDK's internal one of the same name. HotSpot obeys
 * that in classes on the boot class path, which is where a rank has the jar.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface DontInline {}
