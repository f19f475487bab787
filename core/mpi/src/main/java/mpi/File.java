package mpi;

import java.nio.Buffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.file.AccessMode;
import vmpi.file.ParallelFile;
import vmpi.file.View;

/**
 * A file that the processes of a communicator have opened together. Offsets count the elementary types of the view. A
 * read may move fewer items than asked at the end of the file, and its status says how many. Errors throw at first.
 */
public final class File {
    private @Nullable ParallelFile file;
    private View view;
    private Datatype etype = MPI.BYTE;
    private Datatype filetype = MPI.BYTE;

    /** Opens a file, with a sum of the {@code MODE_} constants of {@link MPI}. Collective. */
    public File(Comm comm, String filename, int amode) throws MPIException {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    /** Opens a file, with hints. Collective. */
    public File(Comm comm, String filename, int amode, Info info) throws MPIException {
        Communicator parent = Comm.given(comm).live();
        ParallelFile opened = Calls.callHandled(
                world -> ParallelFile.open(parent, filename, new AccessMode(amode), Info.hints(info)));
        this.file = opened;
        this.view = opened.view();
    }

    /** Closes the file. Collective. */
    public void close() throws MPIException {
        live();
        try {
            run(ParallelFile::close);
        } finally {
            file = null;
        }
    }

    /** Deletes a file that is not open. */
    public static void delete(String filename) throws MPIException {
        Calls.runHandled(world -> ParallelFile.delete(world, filename));
    }

    /** Deletes a file that is not open. The hints play no part. */
    public static void delete(String filename, Info info) throws MPIException {
        delete(filename);
    }

    /** The size in bytes. */
    public long getSize() throws MPIException {
        return call(ParallelFile::size);
    }

    /** Cuts or extends the file to so many bytes. Collective. */
    public void setSize(long size) throws MPIException {
        run(f -> f.setSize(size));
    }

    /** Makes the file at least so many bytes long. Collective. */
    public void preallocate(long size) throws MPIException {
        run(f -> f.preallocate(size));
    }

    /** The mode with which the file was opened. */
    public int getAMode() throws MPIException {
        return call(f -> f.mode().bits());
    }

    /**
     * Shows the bytes of {@code filetype}, repeated from byte {@code disp} on, and resets the pointers. The
     * representation is {@code native}, {@code internal} or {@code external32}. Collective.
     */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep) throws MPIException {
        setView(disp, etype, filetype, datarep, MPI.INFO_NULL);
    }

    /** As the other form, with hints. */
    public void setView(long disp, Datatype etype, Datatype filetype, String datarep, Info info) throws MPIException {
        run(f -> f.setView(disp, Datatype.map(etype), Datatype.map(filetype), datarep, Info.hints(info)));
        this.etype = etype.keep();
        this.filetype = filetype.keep();
    }

    /** The view that is in force. */
    public FileView getView() {
        ParallelFile open = file;
        view = open == null ? view : open.view();
        return new FileView(
                view.displacement(),
                handleOf(view.elementary(), etype),
                handleOf(view.fileType(), filetype),
                view.representation());
    }

    /** The extent of a type in the file, in base elements. */
    public int getTypeExtent(Datatype type) throws MPIException {
        run(f -> Datatype.map(type).defined());
        return type.getExtent();
    }

    /** The byte of the file at which an offset lies. */
    public long getByteOffset(long offset) throws MPIException {
        return call(f -> f.view().byteOffset(offset));
    }

    /** Moves this process's pointer, from {@link MPI#SEEK_SET}, {@link MPI#SEEK_CUR} or {@link MPI#SEEK_END}. */
    public void seek(long offset, int whence) throws MPIException {
        run(f -> f.seek(offset, whence));
    }

    /** This process's pointer. */
    public long getPosition() throws MPIException {
        return call(ParallelFile::position);
    }

    /** As {@link #seek}, for the shared pointer. Collective. */
    public void seekShared(long offset, int whence) throws MPIException {
        run(f -> f.seekShared(offset, whence));
    }

    /** The shared pointer. */
    public long getPositionShared() throws MPIException {
        return call(ParallelFile::sharedPosition);
    }

    /** Whether each access is atomic. */
    public boolean getAtomicity() throws MPIException {
        return call(ParallelFile::isAtomic);
    }

    /** Sets whether each access is atomic. Collective. */
    public void setAtomicity(boolean atomicity) throws MPIException {
        run(f -> f.setAtomic(atomicity));
    }

    /** Forces what has been written to the disk. Collective. */
    public void sync() throws MPIException {
        run(ParallelFile::sync);
    }

    /** Reads at this process's pointer, and moves that on. */
    public Status read(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return call(f -> new Status(f.reading(buf, count, Datatype.map(type)).atPointer()));
    }

    /** As {@link #read}, with a request. */
    public Request iRead(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return call(f -> new Request(
                f.requestOf(f.reading(buf, count, Datatype.map(type)).atPointer())));
    }

    /** The collective form of {@link #read}. */
    public Status readAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return read(buf, count, type);
    }

    /** As {@link #readAll}, with a request. */
    public Request iReadAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iRead(buf, count, type);
    }

    /** Begins a {@link #readAll}. A file can have one such call under way. */
    public void readAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        run(f -> f.beginSplit(() -> f.reading(buf, count, Datatype.map(type)).atPointer()));
    }

    /** Ends {@link #readAllBegin}. */
    public Status readAllEnd(@Nullable Object buf) throws MPIException {
        return endSplit();
    }

    /** Reads at an offset. */
    public Status readAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return call(f -> new Status(f.reading(buf, count, Datatype.map(type)).at(offset)));
    }

    /** As {@link #readAt}, with a request. */
    public Request iReadAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return call(f -> new Request(
                f.requestOf(f.reading(buf, count, Datatype.map(type)).at(offset))));
    }

    /** The collective form of {@link #readAt}. */
    public Status readAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return readAt(offset, buf, count, type);
    }

    /** As {@link #readAtAll}, with a request. */
    public Request iReadAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iReadAt(offset, buf, count, type);
    }

    /** Begins a {@link #readAtAll}. A file can have one such call under way. */
    public void readAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        run(f -> f.beginSplit(() -> f.reading(buf, count, Datatype.map(type)).at(offset)));
    }

    /** Ends {@link #readAtAllBegin}. */
    public Status readAtAllEnd(@Nullable Object buf) throws MPIException {
        return endSplit();
    }

    /** Reads at the shared pointer, and moves that on. */
    public Status readShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return call(f -> new Status(f.reading(buf, count, Datatype.map(type)).atSharedPointer()));
    }

    /** As {@link #readShared}, with a request. */
    public Request iReadShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return call(f -> new Request(
                f.requestOf(f.reading(buf, count, Datatype.map(type)).atSharedPointer())));
    }

    /** Reads at the shared pointer, in rank order. Collective. */
    public Status readOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return call(f -> new Status(f.reading(buf, count, Datatype.map(type)).inRankOrder()));
    }

    /** Begins a {@link #readOrdered}. A file can have one such call under way. */
    public void readOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        run(f -> f.beginSplit(() -> f.reading(buf, count, Datatype.map(type)).inRankOrder()));
    }

    /** Ends {@link #readOrderedBegin}. */
    public Status readOrderedEnd(@Nullable Object buf) throws MPIException {
        return endSplit();
    }

    /** Writes at this process's pointer, and moves that on. */
    public Status write(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return call(f -> new Status(f.writing(buf, count, Datatype.map(type)).atPointer()));
    }

    /** As {@link #write}, with a request. */
    public Request iWrite(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return call(f -> new Request(
                f.requestOf(f.writing(buf, count, Datatype.map(type)).atPointer())));
    }

    /** The collective form of {@link #write}. */
    public Status writeAll(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return write(buf, count, type);
    }

    /** As {@link #writeAll}, with a request. */
    public Request iWriteAll(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWrite(buf, count, type);
    }

    /** Begins a {@link #writeAll}. A file can have one such call under way. */
    public void writeAllBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        run(f -> f.beginSplit(() -> f.writing(buf, count, Datatype.map(type)).atPointer()));
    }

    /** Ends {@link #writeAllBegin}. */
    public Status writeAllEnd(@Nullable Object buf) throws MPIException {
        return endSplit();
    }

    /** Writes at an offset. */
    public Status writeAt(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return call(f -> new Status(f.writing(buf, count, Datatype.map(type)).at(offset)));
    }

    /** As {@link #writeAt}, with a request. */
    public Request iWriteAt(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return call(f -> new Request(
                f.requestOf(f.writing(buf, count, Datatype.map(type)).at(offset))));
    }

    /** The collective form of {@link #writeAt}. */
    public Status writeAtAll(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        return writeAt(offset, buf, count, type);
    }

    /** As {@link #writeAtAll}, with a request. */
    public Request iWriteAtAll(long offset, @Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return iWriteAt(offset, buf, count, type);
    }

    /** Begins a {@link #writeAtAll}. A file can have one such call under way. */
    public void writeAtAllBegin(long offset, @Nullable Object buf, int count, Datatype type) throws MPIException {
        run(f -> f.beginSplit(() -> f.writing(buf, count, Datatype.map(type)).at(offset)));
    }

    /** Ends {@link #writeAtAllBegin}. */
    public Status writeAtAllEnd(@Nullable Object buf) throws MPIException {
        return endSplit();
    }

    /** Writes at the shared pointer, and moves that on. */
    public Status writeShared(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return call(f -> new Status(f.writing(buf, count, Datatype.map(type)).atSharedPointer()));
    }

    /** As {@link #writeShared}, with a request. */
    public Request iWriteShared(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return call(f -> new Request(
                f.requestOf(f.writing(buf, count, Datatype.map(type)).atSharedPointer())));
    }

    /** Writes at the shared pointer, in rank order. Collective. */
    public Status writeOrdered(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return call(f -> new Status(f.writing(buf, count, Datatype.map(type)).inRankOrder()));
    }

    /** Begins a {@link #writeOrdered}. A file can have one such call under way. */
    public void writeOrderedBegin(@Nullable Object buf, int count, Datatype type) throws MPIException {
        run(f -> f.beginSplit(() -> f.writing(buf, count, Datatype.map(type)).inRankOrder()));
    }

    /** Ends {@link #writeOrderedBegin}. */
    public Status writeOrderedEnd(@Nullable Object buf) throws MPIException {
        return endSplit();
    }

    /** The processes that share the file. */
    public Group getGroup() throws MPIException {
        return call(f -> new Group(f.communicator().peerGroup()));
    }

    /** A copy of the hints. */
    public Info getInfo() throws MPIException {
        return call(f -> new Info(f.communicator().hints().copy()));
    }

    /** Adds to the hints. */
    public void setInfo(Info info) throws MPIException {
        run(f -> f.communicator().hints().include(Info.hints(info)));
    }

    /** What an error on this file leads to. */
    public Errhandler getErrhandler() throws MPIException {
        return call(f -> Errhandler.of(f.communicator().handler()));
    }

    /** Sets what an error leads to. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        run(f -> Errhandler.install(errhandler, f.communicator().handler()));
    }

    /** Ends the job with this code, unless errors return. */
    public void callErrhandler(int errorCode) throws MPIException {
        run(f -> f.communicator().handler().call(errorCode));
    }

    private Status endSplit() throws MPIException {
        return new Status(call(ParallelFile::endSplit));
    }

    private <T extends @Nullable Object> T call(Function<ParallelFile, T> work) throws MPIException {
        ParallelFile live = live();
        return Calls.call(live.communicator().handler(), world -> work.apply(live));
    }

    private void run(Consumer<ParallelFile> work) throws MPIException {
        ParallelFile live = live();
        Calls.run(live.communicator().handler(), world -> work.accept(live));
    }

    private ParallelFile live() throws MPIException {
        return Calls.live(file, ErrorClass.FILE, "the file");
    }

    /** The view's type differs from the one last given only after a checkpoint has been restored. */
    private static Datatype handleOf(TypeMap type, Datatype given) {
        return Arrays.equals(Datatype.map(given).encode(), type.encode()) ? given.keep() : new Datatype(type);
    }
}
