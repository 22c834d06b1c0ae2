package io.tutti;

import java.util.function.Function;

/** The three ways to make a collective call, so that one test serves all. */
enum Form {
    BLOCKING,
    NON_BLOCKING,
    PERSISTENT;

    /** Makes the call that {@code blocking} and {@code described} both stand for. */
    void call(Communicator on, Runnable blocking, Function<Operations<? extends Request>, Request> described) {
        switch (this) {
            case BLOCKING -> blocking.run();
            case NON_BLOCKING -> described.apply(on.nonBlocking()).await();
            case PERSISTENT -> {
                PersistentRequest request = (PersistentRequest) described.apply(on.persistent());
                request.start();
                request.await();
            }
        }
    }
}
