package io.tutti;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;

/** Gives each class of TCK tests a {@link TckPair}. It is an interface since each extends a class of the TCK. */
public interface OnTckPair {
    Map<OnTckPair, TckPair> PAIRS = new ConcurrentHashMap<>();

    @BeforeClass
    default void openPair() {
        PAIRS.put(this, new TckPair());
    }

    @AfterClass
    default void closePair() {
        PAIRS.remove(this).close();
    }

    default TckPair pair() {
        return PAIRS.get(this);
    }
}
