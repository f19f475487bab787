package vmpi.pml;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BiasedLockTest {
    @Test
    void aSecondThreadWaitsUntilTheMakerHasLeftEveryLevel() {
        BiasedLock lock = new BiasedLock();
        assertFalse(lock.lock());
        lock.lock();
        CompletableFuture<Void> waited = CompletableFuture.runAsync(() -> {
            lock.lock();
            lock.unlock();
        });
        await().pollInSameThread().until(lock::isWanted);
        lock.unlock();
        assertEquals(1, lock.holdCount());
        assertFalse(waited.isDone());
        lock.unlock();
        waited.join();
        assertEquals(0, lock.holdCount());
    }

    @Test
    void noUpdateIsLostWhileTheBiasIsTakenAway() {
        int updates = 5_000;
        for (int round = 0; round < 200; round++) {
            BiasedLock lock = new BiasedLock();
            int[] count = {0};
            Runnable update = () -> {
                for (int i = 0; i < updates; i++) {
                    lock.lock();
                    count[0]++;
                    lock.unlock();
                }
            };
            CompletableFuture<Void> other = CompletableFuture.runAsync(update);
            update.run();
            other.join();
            assertEquals(2 * updates, count[0]);
            assertFalse(lock.isWanted());
        }
    }
}
