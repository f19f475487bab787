package vmpi.vprotocol.capture.rewrite;

import org.objectweb.asm.MethodVisitor;

/**
 * The changes to the JDK's own classes. One may be made in the midst of linking a lambda, so none may use a lambda.
 * A method that a patch returns unchanged is copied without being parsed.
 */
enum JdkPatch {
    /** {@code Set.of} and {@code Map.of} iterate in an order that is otherwise drawn anew in each JVM. */
    FIXED_ORDER(
            "java/util/ImmutableCollections$Set12",
            "java/util/ImmutableCollections$Set12$1",
            "java/util/ImmutableCollections$SetN$SetNIterator",
            "java/util/ImmutableCollections$MapN$MapNIterator") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return Edits.constant(Edits.constant(code, "SALT32L", 0x9E3779B9L), "REVERSE", 0);
        }
    },
    /** The classes that take the identity hashes of the program's objects, other than through {@code hashCode}. */
    IDENTITY_HASH(
            "java/lang/Enum",
            "java/util/IdentityHashMap",
            "java/util/HashMap$TreeNode",
            "java/util/concurrent/ConcurrentHashMap$TreeBin",
            "java/io/ObjectOutputStream$HandleTable") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            boolean hashes = method.equals("hash") || method.equals("hashCode") || method.equals("tieBreakOrder");
            return hashes ? Edits.insteadOf(code, "identityHashCode", Hook.IDENTITY_HASH) : code;
        }
    },
    /** The JVM's table of method types is older than the agent, and must go on using the hashes in the classes' headers. */
    METHOD_TYPE("java/lang/invoke/MethodType") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return method.equals("hashCode")
                    ? Edits.insteadOf(code, "hashCode", new Hook("Identities", "ofJvm", "(Ljava/lang/Object;)I"))
                    : code;
        }
    },

    DESERIALIZATION("java/io/ObjectStreamClass") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            Hook made = new Hook("Identities", "deserialized", "(Ljava/lang/Object;)Ljava/lang/Object;");
            return method.equals("newInstance") ? Edits.atReturn(code, made) : code;
        }
    },
    FUTURE_TASK("java/util/concurrent/FutureTask") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return switch (method) {
                case "<init>" -> Edits.atReturn(code, ofTasks("futureMade"), 0);
                case "run", "runAndReset" ->
                    InStrand.ofTask(
                            Edits.before(code, "call", new Hook("Tasks", "futureBegins", "()V")), "enterFuture", 0);
                default -> code;
            };
        }
    },
    FORK_JOIN_TASK("java/util/concurrent/ForkJoinTask") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return switch (method) {
                case "<init>" -> Edits.atReturn(code, ofTasks("forkMade"), 0);
                case "doExec" -> InStrand.ofTask(code, "enterFork", 0);
                default -> code;
            };
        }
    },
    FORK_JOIN_ADAPTER(
            "java/util/concurrent/ForkJoinTask$AdaptedRunnable",
            "java/util/concurrent/ForkJoinTask$AdaptedRunnableAction",
            "java/util/concurrent/ForkJoinTask$AdaptedCallable",
            "java/util/concurrent/ForkJoinTask$AdaptedInterruptibleCallable",
            "java/util/concurrent/ForkJoinTask$AdaptedInterruptibleRunnable",
            "java/util/concurrent/ForkJoinTask$RunnableExecuteAction") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            Hook made = new Hook("Tasks", "adapterMade", "(Ljava/lang/Object;Ljava/lang/Object;)V");
            return method.equals("<init>") ? Edits.atReturn(code, made, 0, 1) : code;
        }
    },
    /** These are fork-join tasks that other executors run too. */
    ASYNC_TASK(
            "java/util/concurrent/CompletableFuture$AsyncSupply", "java/util/concurrent/CompletableFuture$AsyncRun") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return method.equals("run") ? InStrand.ofTask(code, "enterFork", 0) : code;
        }
    },
    COMPLETION("java/util/concurrent/CountedCompleter") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            String task = "Ljava/util/concurrent/CountedCompleter;";
            Hook hook = new Hook("Tasks", "onCompletion", "(" + task + task + ")V");
            return method.equals("tryComplete") ? Edits.insteadOf(code, "onCompletion", hook) : code;
        }
    },
    THREAD_POOL("java/util/concurrent/ThreadPoolExecutor") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return switch (method) {
                case "execute" ->
                    Edits.atEntry(code, new Hook("Tasks", "queued", "(Ljava/lang/Object;Ljava/lang/Object;)V"), 1, 0);
                case "runWorker" -> Edits.aroundRun(code, ofTasks("enterQueued"));
                default -> code;
            };
        }
    },
    /** A pool that is full may hand a task back to the thread that submits it. */
    CALLER_RUNS("java/util/concurrent/ThreadPoolExecutor$CallerRunsPolicy") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return method.equals("rejectedExecution") ? InStrand.ofTask(code, "enterQueued", 1) : code;
        }
    },
    SERIAL_LAMBDA("java/lang/invoke/SerializedLambda") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return method.equals("<init>")
                    ? Edits.atReturn(code, new Hook("SerialLambdas", "made", Hook.TAKES_OBJECT), 0)
                    : code;
        }
    },
    /** How a parallel stream is split, and so how its sums are rounded, depends on the size of the pool. */
    POOL_SIZE("java/util/concurrent/ForkJoinPool") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return method.equals("<init>") ? Edits.after(code, "availableProcessors", Hook.PROCESSORS) : code;
        }
    },
    /** {@code findAny} may return any element, so it returns the first. */
    FIND_FIRST("java/util/stream/FindOps$FindTask") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return Edits.constant(code, "mustFindFirst", 1);
        }
    },
    SECURE_RANDOM("java/security/SecureRandom") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return switch (method) {
                case "nextBytes" -> Edits.atReturn(code, new Hook("SecureRandoms", "drawn", "([B)V"), 1);
                case "generateSeed" -> Edits.atReturn(code, new Hook("SecureRandoms", "generated", "([B)[B"));
                default -> code;
            };
        }
    },
    LOG_RECORD("java/util/logging/LogRecord") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            if (!method.equals("<init>")) {
                return code;
            }
            Hook number = new Hook("LogLines", "nextNumber", "(Ljava/util/concurrent/atomic/AtomicLong;)J");
            MethodVisitor timed = Edits.insteadOf(code, "now", new Hook("LogLines", "now", "()Ljava/time/Instant;"));
            MethodVisitor numbered = Edits.insteadOf(timed, "getAndIncrement", number);
            return Edits.after(Edits.after(numbered, "getId", Hook.THREAD_ID), "threadId", Hook.THREAD_ID);
        }
    },
    TIME_STAMP("java/util/zip/ZipOutputStream", "java/util/Date") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return switch (method) {
                case "putNextEntry" ->
                    Edits.after(code, "currentTimeMillis", new Hook("TimeStamps", "ofZipEntry", "(J)J"));
                case "<init>" -> Edits.after(code, "currentTimeMillis", new Hook("TimeStamps", "ofDate", "(J)J"));
                default -> code;
            };
        }
    },
    /** These are patched here and not at each call, since JMX reaches them too. */
    RUNTIME_BEAN("sun/management/RuntimeImpl") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return switch (method) {
                case "getName" -> Edits.atReturn(code, new Hook("FactHooks", "jvmName", FactCalls.TEXT_FILTER));
                case "getStartTime" -> Edits.atReturn(code, new Hook("FactHooks", "jvmStartMs", "(J)J"));
                default -> code;
            };
        }
    },
    DOUBLE_SUM("java/util/concurrent/atomic/DoubleAdder", "java/util/concurrent/atomic/DoubleAccumulator") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return switch (method) {
                case "sum", "sumThenReset", "get", "getThenReset" ->
                    Edits.atReturn(code, new Hook("FactHooks", "sum", "(D)D"));
                default -> code;
            };
        }
    },
    COMPLETION_SERVICE("java/util/concurrent/ExecutorCompletionService") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            if (!method.equals("take") && !method.equals("poll")) {
                return code;
            }
            String parameters =
                    "Ljava/util/concurrent/BlockingQueue;" + descriptor.substring(1, descriptor.indexOf(')'));
            return Edits.insteadOf(
                    code, method, new Hook("CompletionOrder", method, "(" + parameters + ")Ljava/lang/Object;"));
        }
    },
    /** It would draw from a strand only once the program uses {@code ThreadLocalRandom} too, perhaps in another thread. */
    PRIME_TEST("java/math/BigInteger") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return method.equals("passesMillerRabin")
                    ? Edits.insteadOf(code, "current", new Hook("PrimeTests", "generator", "()Ljava/util/Random;"))
                    : code;
        }
    },
    /**
     * {@code ThreadLocalRandom} takes no seed, mixes in the thread's id, and may be passed around as any {@code Random}.
     * So the one method from which it draws gives the strand's numbers.
     */
    THREAD_LOCAL_RANDOM("java/util/concurrent/ThreadLocalRandom", "java/util/Random") {
        @Override
        MethodVisitor edit(String method, String descriptor, MethodVisitor code) {
            return switch (method + descriptor) {
                case "nextSeed()J" -> Edits.body(code, new Hook("Captured", "threadLocalSeed", "()J"));
                case "localInit()V" ->
                    Edits.insteadOf(
                            code,
                            "putLong",
                            new Hook("Captured", "keepSeed", "(Ljava/lang/Object;Ljava/lang/Object;JJ)V"));
                case "nextGaussian()D" ->
                    Edits.divert(
                            code,
                            new Hook("Captured", "mustKeepNoGaussian", "(Ljava/util/Random;)Z"),
                            new Hook("Captured", "gaussian", "(Ljava/util/Random;)D"));
                default -> code;
            };
        }
    };

    @SuppressWarnings("ImmutableEnumChecker")
    final String[] classes;

    JdkPatch(String... classes) {
        this.classes = classes;
    }

    /** Returns the visitor that changes this method on its way to {@code code}. */
    abstract MethodVisitor edit(String method, String descriptor, MethodVisitor code);

    /** Whether its class gets a field for a strand, which can be added only as the class is loaded. */
    boolean addsField() {
        return this == FUTURE_TASK || this == FORK_JOIN_TASK;
    }

    /** Whether it logs the outcome of a race, which is a choice. */
    boolean logsAChoice() {
        return this == DOUBLE_SUM || this == COMPLETION_SERVICE;
    }

    private static Hook ofTasks(String name) {
        return new Hook("Tasks", name, Hook.TAKES_OBJECT);
    }
}
