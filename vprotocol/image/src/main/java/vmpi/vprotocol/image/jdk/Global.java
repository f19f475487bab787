package vmpi.vprotocol.image.jdk;

import org.jspecify.annotations.Nullable;

/** Something that the JDK keeps for the whole process, and that a program may have changed. */
interface Global {
    /** Null if there is nothing to restore. It must not initialise a class that the program may yet configure. */
    @Nullable
    Object save();

    /** Comes once the heap has been restored. */
    void restore(Object saved);
}
