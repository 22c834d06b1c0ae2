package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.tutti.Communicator;
import io.tutti.testkit.MpiTest;

class MeanTest {
    @MpiTest(ranks = {1, 4})
    void isTheMiddleOfTheRanks(Communicator world) {
        assertEquals((world.size() - 1) / 2.0, Mean.of(world, world.rank()));
    }
}
