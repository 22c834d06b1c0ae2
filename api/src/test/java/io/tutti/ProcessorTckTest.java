package io.tutti;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import org.reactivestreams.tck.flow.IdentityFlowProcessorVerification;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;

/** A shuffle. This also runs the white-box tests of a subscriber. */
public class ProcessorTckTest extends IdentityFlowProcessorVerification<Long> {
    private final ExecutorService publishers = Executors.newCachedThreadPool();
    private TckPair pair;

    public ProcessorTckTest() {
        super(TckPair.environment());
    }

    @BeforeClass
    public void start() {
        pair = new TckPair();
    }

    @AfterClass
    public void stop() {
        publishers.shutdown();
        pair.close();
    }

    @Override
    protected Flow.Processor<Long, Long> createIdentityFlowProcessor(int bufferSize) {
        return pair.shuffle();
    }

    @Override
    protected Flow.Publisher<Long> createFailedFlowPublisher() {
        Flow.Processor<Long, Long> shuffle = pair.shuffle();
        pair.failed().subscribe(shuffle);
        return shuffle;
    }

    @Override
    public long maxSupportedSubscribers() {
        return 1;
    }

    @Override
    public ExecutorService publisherExecutorService() {
        return publishers;
    }

    @Override
    public Long createElement(int element) {
        return (long) element;
    }
}
