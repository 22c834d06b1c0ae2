package io.tutti.internal.transport;

import io.aeron.Aeron;
import io.aeron.CommonContext.InferableBoolean;
import io.aeron.driver.Configuration;
import io.aeron.driver.DefaultCongestionControlSupplier;
import io.aeron.driver.DefaultDenyTerminationValidator;
import io.aeron.driver.DefaultReceiveChannelEndpointSupplier;
import io.aeron.driver.DefaultSendChannelEndpointSupplier;
import io.aeron.driver.MaxMulticastFlowControlSupplier;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.UnicastFlowControl;
import java.util.concurrent.TimeUnit;

/**
 * Contexts with Aeron's own defaults. A plain one starts from the {@code aeron.*} system properties, and those are
 * meant for the Aeron of the program that embeds us.
 */
final class AeronDefaults {
    private static final long CLIENT_IDLE_NS = TimeUnit.MILLISECONDS.toNanos(16);

    private AeronDefaults() {}

    static Aeron.Context client() {
        return new Aeron.Context()
                .clientName("tutti")
                .preTouchMappedMemory(false)
                .idleSleepDurationNs(CLIENT_IDLE_NS)
                .resourceLingerDurationNs(Aeron.Configuration.RESOURCE_LINGER_DURATION_DEFAULT_NS)
                .closeLingerDurationNs(Aeron.Configuration.CLOSE_LINGER_DURATION_DEFAULT_NS);
    }

    static MediaDriver.Context driver() {
        return withBehavior(withTimes(withSizes(new MediaDriver.Context())));
    }

    private static MediaDriver.Context withSizes(MediaDriver.Context context) {
        return context.conductorBufferLength(Configuration.CONDUCTOR_BUFFER_LENGTH_DEFAULT)
                .toClientsBufferLength(Configuration.TO_CLIENTS_BUFFER_LENGTH_DEFAULT)
                .errorBufferLength(Configuration.ERROR_BUFFER_LENGTH_DEFAULT)
                .lossReportBufferLength(Configuration.LOSS_REPORT_BUFFER_LENGTH_DEFAULT)
                .filePageSize(Configuration.FILE_PAGE_SIZE_DEFAULT)
                .lowStorageWarningThreshold(Configuration.LOW_FILE_STORE_WARNING_THRESHOLD_DEFAULT)
                .publicationTermBufferLength(Configuration.TERM_BUFFER_LENGTH_DEFAULT)
                .ipcTermBufferLength(Configuration.TERM_BUFFER_IPC_LENGTH_DEFAULT)
                .publicationTermWindowLength(0)
                .ipcPublicationTermWindowLength(0)
                .initialWindowLength(Configuration.INITIAL_WINDOW_LENGTH_DEFAULT)
                .socketRcvbufLength(Configuration.SOCKET_RCVBUF_LENGTH_DEFAULT)
                .socketSndbufLength(Configuration.SOCKET_SNDBUF_LENGTH_DEFAULT)
                .mtuLength(Configuration.MTU_LENGTH_DEFAULT)
                .ipcMtuLength(Configuration.IPC_MTU_LENGTH_DEFAULT)
                .publicationReservedSessionIdLow(Configuration.PUBLICATION_RESERVED_SESSION_ID_LOW_DEFAULT)
                .publicationReservedSessionIdHigh(Configuration.PUBLICATION_RESERVED_SESSION_ID_HIGH_DEFAULT)
                .resourceFreeLimit(Configuration.RESOURCE_FREE_LIMIT_DEFAULT)
                .maxResend(Configuration.MAX_RESEND_DEFAULT)
                .streamSessionLimit(Configuration.STREAM_SESSION_LIMIT_DEFAULT);
    }

    private static MediaDriver.Context withTimes(MediaDriver.Context context) {
        return context.timerIntervalNs(Configuration.DEFAULT_TIMER_INTERVAL_NS)
                .imageLivenessTimeoutNs(Configuration.IMAGE_LIVENESS_TIMEOUT_DEFAULT_NS)
                .publicationConnectionTimeoutNs(Configuration.PUBLICATION_CONNECTION_TIMEOUT_DEFAULT_NS)
                .publicationLingerTimeoutNs(Configuration.PUBLICATION_LINGER_DEFAULT_NS)
                .untetheredWindowLimitTimeoutNs(Configuration.UNTETHERED_WINDOW_LIMIT_TIMEOUT_DEFAULT_NS)
                .untetheredLingerTimeoutNs(Aeron.NULL_VALUE)
                .untetheredRestingTimeoutNs(Configuration.UNTETHERED_RESTING_TIMEOUT_DEFAULT_NS)
                .statusMessageTimeoutNs(Configuration.STATUS_MESSAGE_TIMEOUT_DEFAULT_NS)
                .counterFreeToReuseTimeoutNs(Configuration.DEFAULT_COUNTER_FREE_TO_REUSE_TIMEOUT_NS)
                .retransmitUnicastDelayNs(Configuration.RETRANSMIT_UNICAST_DELAY_DEFAULT_NS)
                .nakUnicastDelayNs(Configuration.NAK_UNICAST_DELAY_DEFAULT_NS)
                .nakUnicastRetryDelayRatio(Configuration.NAK_UNICAST_RETRY_DELAY_RATIO_DEFAULT)
                .conductorCycleThresholdNs(Configuration.CONDUCTOR_CYCLE_THRESHOLD_DEFAULT_NS)
                .senderCycleThresholdNs(Configuration.SENDER_CYCLE_THRESHOLD_DEFAULT_NS)
                .receiverCycleThresholdNs(Configuration.RECEIVER_CYCLE_THRESHOLD_DEFAULT_NS);
    }

    private static MediaDriver.Context withBehavior(MediaDriver.Context context) {
        return context.printConfigurationOnStart(false)
                .useWindowsHighResTimer(false)
                .warnIfDirectoryExists(false)
                .termBufferSparseFile(true)
                .performStorageChecks(false)
                .spiesSimulateConnection(false)
                .reliableStream(true)
                .tetherSubscriptions(true)
                .receiverGroupTag(null)
                .receiverGroupConsideration(InferableBoolean.INFER)
                .resolverName(null)
                .resolverInterface(null)
                .resolverBootstrapNeighbor(null)
                .senderWildcardPortRange(null)
                .receiverWildcardPortRange(null)
                .unicastFlowControlSupplier((channel, stream, registration) -> new UnicastFlowControl())
                .multicastFlowControlSupplier(new MaxMulticastFlowControlSupplier())
                .congestControlSupplier(new DefaultCongestionControlSupplier())
                .sendChannelEndpointSupplier(new DefaultSendChannelEndpointSupplier())
                .receiveChannelEndpointSupplier(new DefaultReceiveChannelEndpointSupplier())
                .terminationValidator(new DefaultDenyTerminationValidator());
    }
}
