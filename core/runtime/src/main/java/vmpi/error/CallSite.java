package vmpi.error;

/**
 * Where a thread is, in the program's terms. Finding out walks the stack, so it is for reports only.
 *
 * @param call the API method that the program called, such as {@code Comm.recv}
 * @param line the program's frame that called it, such as {@code Ring.main(Ring.java:12)}
 */
public record CallSite(String call, String line) {

    public static CallSite here() {
        return of(new Throwable().getStackTrace());
    }

    public static CallSite of(StackTraceElement[] stack) {
        String call = "an MPI call";
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            if (OwnCode.isApi(frame)) {
                call = type.substring(type.indexOf('.') + 1) + "." + frame.getMethodName();
            } else if (OwnCode.isProgram(frame)) {
                String source = frame.getFileName() + ":" + frame.getLineNumber();
                return new CallSite(call, type + "." + frame.getMethodName() + "(" + source + ")");
            }
        }
        return new CallSite(call, "an unknown line");
    }

    @Override
    public String toString() {
        return call + " at " + line;
    }
}
