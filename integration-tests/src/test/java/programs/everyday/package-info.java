/** Programs that use the parts of the JDK and of common libraries whose results differ from run to run. */
package programs.everyday;
